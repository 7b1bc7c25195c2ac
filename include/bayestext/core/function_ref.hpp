#pragma once

#include <bayestext/core/build.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

template <class Signature>
class FunctionRef;

/// Calls a function that it does not own. It compiles in a fraction of `std::function`'s time.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Function>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* own, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(own))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
