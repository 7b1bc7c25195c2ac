// From a CSV file of texts to a folder with tables and a report: example_csv_to_report FILE FOLDER

#include <bayestext/workflow/workflow.hpp>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto result =
      bayestext::workflow::lda(argv[1], {.model = {.topics = 10}, .job = {.out = argv[2]}});
  for (const auto& line : result.overview) std::cout << line << '\n';
  std::cout << result.table("documents").rows() << " documents. " << result.verdict.back() << '\n';
}
