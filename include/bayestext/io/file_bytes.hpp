#pragma once

// The bytes of a file, unpacked.

#include <bayestext/io/output_file.hpp>
#include <bayestext/io/strings.hpp>
#include <bayestext/parallel/memory.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

inline constexpr std::size_t max_file_bytes = std::size_t{16} << 30U;

inline std::uint32_t add_crc(std::uint32_t crc, std::string_view bytes) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(std::to_address(bytes.begin())), bytes.size());
}

namespace detail {

/// Calls `read(to, most)` until it gives no more. `expected` is the size, or 0 if that is unknown.
template <class Read>
std::string read_all(const std::string& name, std::size_t expected, const Read& read) {
  constexpr std::size_t chunk = 1U << 16U;
  std::string bytes;
  const auto reserve = [&](std::size_t size) {
    if (size > max_file_bytes) fail(name, ": is too large; expected at most 16 GiB of text");
    require_memory(name + ", as text,", static_cast<double>(size));
    bytes.reserve(size + chunk);
  };
  reserve(expected);
  for (std::size_t got = chunk; got > 0;) {
    const std::size_t size = bytes.size();
    if (size + chunk > bytes.capacity())
      reserve(std::max(size, std::min(2 * size, max_file_bytes)));
    bytes.resize(size + chunk);
    got = read(&bytes[size], chunk);
    bytes.resize(size + got);
  }
  return bytes;
}

/// libarchive looks at neither gzip's checksums nor what follows them.
inline bool is_whole_gzip(std::string_view packed, std::string_view text) {
  // Most files are one member, whose last eight bytes vouch for all of it.
  const std::array trailer{add_crc(0, text), static_cast<std::uint32_t>(text.size())};
  if (packed.ends_with({reinterpret_cast<const char*>(trailer.data()), sizeof trailer}))
    return true;
  z_stream stream{};
  std::vector<Bytef> scratch(1U << 16U);
  int status = inflateInit2(&stream, MAX_WBITS + 16);
  const auto only_padding_left = [&] {
    return packed.find_first_not_of('\0') == std::string_view::npos;
  };
  while (status == Z_OK || (status == Z_STREAM_END && !only_padding_left())) {
    if (status == Z_STREAM_END) inflateReset(&stream);
    const auto given = static_cast<uInt>(std::min(packed.size(), scratch.size()));
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(std::to_address(packed.begin())));
    stream.avail_in = given;
    stream.next_out = scratch.data();
    stream.avail_out = scratch.size();
    status = inflate(&stream, Z_NO_FLUSH);
    packed.remove_prefix(given - stream.avail_in);
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

/// A compressed file, or an archive of one file.
class Packed {
 public:
  Packed(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
          archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_raw, archive_read_support_format_empty}) {
      support(archive_.get());
    }
    check(archive_read_open_memory(archive_.get(), std::to_address(bytes.begin()), bytes.size()));
  }

  /// Nothing if the bytes were not packed.
  std::optional<std::string> unpack() {
    archive_entry* entry = next_file();
    const bool stream = (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) ==
                        (entry != nullptr ? ARCHIVE_FORMAT_RAW : ARCHIVE_FORMAT_EMPTY);
    const int filter = archive_filter_code(archive_.get(), 0);
    if (stream && filter == ARCHIVE_FILTER_NONE) return std::nullopt;
    std::string text = entry != nullptr ? read(entry) : "";
    if (!stream && entry != nullptr) require_no_other(name_of(entry));
    const bool whole =
        filter == ARCHIVE_FILTER_GZIP
            ? is_whole_gzip(bytes_, text)
            : !stream || archive_filter_bytes(archive_.get(), -1) == std::ssize(bytes_);
    if (!whole) damaged("a wrong checksum, or other data after its end");
    return text;
  }

 private:
  static std::string name_of(archive_entry* entry) {
    const char* name = archive_entry_pathname(entry);
    return name != nullptr ? name : "";
  }

  [[noreturn]] void damaged(std::string_view reason) const {
    fail(name_, ": cannot be unpacked (", reason, "); expected a whole, readable file");
  }

  /// A warning is about a file's name or dates.
  void check(std::int64_t status) const {
    if (status >= ARCHIVE_WARN) return;
    const char* reason = archive_error_string(archive_.get());
    damaged(reason != nullptr ? reason : "truncated input");
  }

  /// Passes over folders, and the notes that macOS adds.
  archive_entry* next_file() {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      check(status == ARCHIVE_RETRY ? ARCHIVE_FATAL : status);
      if (status == ARCHIVE_EOF) return nullptr;
      const bool note = Path(name_of(entry)).filename().string().starts_with("._");
      if (archive_entry_filetype(entry) != AE_IFDIR && !note) return entry;
    }
  }

  std::string read(archive_entry* entry) {
    return read_all(name_, archive_entry_size(entry), [&](char* to, std::size_t most) {
      const auto got = archive_read_data(archive_.get(), to, most);
      check(got < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
      return static_cast<std::size_t>(got);
    });
  }

  void require_no_other(const std::string& first) {
    archive_entry* other = next_file();
    if (other == nullptr) return;
    fail(name_, ": holds ", shown(first), " and ", shown(name_of(other)),
         "; expected one file of text, so unpack an archive, or save a spreadsheet as CSV");
  }

  std::string name_;
  std::string_view bytes_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(),
                                                                  &archive_read_free};
};

}  // namespace detail

/// The file may be compressed by gzip, bzip2, xz or zstd, or be alone in a zip or tar archive.
inline std::string read_bytes(const Path& path) {
  const std::string name = path.string();
  std::ifstream in(path, std::ios::binary);
  if (!in) fail(name, ": cannot be opened (", last_error(), ")");
  std::error_code unknown;
  const auto size = std::filesystem::file_size(path, unknown);
  std::string bytes = detail::read_all(name, unknown ? 0 : size, [&](char* to, std::size_t most) {
    if (in.read(to, static_cast<std::streamsize>(most)).bad())
      fail(name, ": cannot be read (", last_error(), ")");
    return static_cast<std::size_t>(in.gcount());
  });
  std::optional<std::string> unpacked =
      bytes.empty() ? std::nullopt : detail::Packed(name, bytes).unpack();
  return unpacked ? std::move(*unpacked) : std::move(bytes);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
