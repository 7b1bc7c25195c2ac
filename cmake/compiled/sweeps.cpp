// The sweeps, which serve every prior.

#include <bayestext/sweeps/context_factor.hpp>
#include <bayestext/sweeps/dense_cells.hpp>
#include <bayestext/sweeps/sparse_cells.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

template void sweep_densely(const PseudoCountFactor&, Assignments&, DirichletMultinomial&,
                            StreamKey, Index);
template void sweep_densely(const SwitchedFactor&, Assignments&, DirichletMultinomial&, StreamKey,
                            Index);
template void sweep_densely(const FixedFactor&, Assignments&, DirichletMultinomial&, StreamKey,
                            Index);
template void sweep_densely(const AskingFactor&, Assignments&, DirichletMultinomial&, StreamKey,
                            Index);
template void sweep_densely(const PseudoCountFactor&, Assignments&, WordWeights&, StreamKey, Index);
template void sweep_densely(const SwitchedFactor&, Assignments&, WordWeights&, StreamKey, Index);
template void sweep_densely(const FixedFactor&, Assignments&, WordWeights&, StreamKey, Index);
template void sweep_densely(const AskingFactor&, Assignments&, WordWeights&, StreamKey, Index);
template void sweep_sparsely(const NoBalance&, const std::vector<Urn>&, SparseLists&, Assignments&,
                             DirichletMultinomial&, StreamKey, Index);
template void sweep_sparsely(const SwitchBalance&, const std::vector<Urn>&, SparseLists&,
                             Assignments&, DirichletMultinomial&, StreamKey, Index);

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
