// LDA on many processes: mpirun -n 4 example_many_ranks part_1.txt part_2.txt ...

#include <bayestext/io/read_documents.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/mpi/world.hpp>
#include <bayestext/run/fit.hpp>

#include <iostream>
#include <vector>

int main(int argc, char** argv) try {
  using namespace bayestext;
  const std::vector<io::Path> files(argv + 1, argv + argc);

  mpi::World world;
  const Team team = world.team();
  std::vector<Corpus> own;
  for (const io::Path& file : io::own_paths(files, team)) own.push_back(io::read_tokens(file));
  auto model = make_lda(join_ranks(team, join_documents(own)), {.topics = 20});
  const Fit result = fit(model, {.sweeps = 200});
  io::write_documents({"documents.tsv", team}, result.posterior);
  io::save({"run.bin", team}, model, result);
  if (team.is_first()) std::cout << result.posterior.overall_shares() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
