// The built-in models.

#include <bayestext/models/events.hpp>
#include <bayestext/models/hdp.hpp>
#include <bayestext/models/jti.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/models/stm.hpp>
#include <bayestext/run/fit.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

template class Admixture<Dirichlet>;
template class Admixture<HierarchicalDirichlet>;
template class Admixture<StructuralPrior>;
template class Admixture<StructuralPrior, VaryingWords>;
template class Admixture<JtiPrior>;
template class Admixture<Switch<LogisticGate, Dirichlet, Dirichlet>>;
template class Admixture<LogisticNormal<GlobalMean>>;
template class Admixture<LogisticNormal<RandomWalk>>;
template Lda make_lda(const Corpus&, const LdaOptions&, const ChainOptions&, AutomaticSweep);
template Fit fit(Lda&, const RunOptions&);

}  // namespace bayestext::inline BAYESTEXT_WIDTH

/// For the linker to look for; see Compiled.cmake.
extern "C" void bayestext_models() {}
