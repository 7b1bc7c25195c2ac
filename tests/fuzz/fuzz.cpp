// libFuzzer's entry point; docs/testing.md has the commands.

#include "fuzz/targets.hpp"
#include "support/files.hpp"

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const bayestext::test::Scratch scratch;
  const char* group = std::getenv("BAYESTEXT_FUZZ");
  bayestext::test::feed(group == nullptr ? "" : group, scratch / "input",
                        {reinterpret_cast<const char*>(data), size});
  return 0;
}
