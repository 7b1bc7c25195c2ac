#pragma once

// What depends on how the library is built.

// Tables are padded to the vector width, so each width has its own names. Files that are compiled
// for different processors can then share a program.
#ifdef __AVX512F__
#define BAYESTEXT_WIDTH avx512
#elifdef __AVX2__
#define BAYESTEXT_WIDTH avx2
#else
#define BAYESTEXT_WIDTH baseline
#endif

// Marks what the target bayestext::compiled holds, and is otherwise defined in the headers.
#ifdef BAYESTEXT_COMPILED
#define BAYESTEXT_API
#else
#define BAYESTEXT_API inline
#endif

// Marks a function that goes through all the data, which that target holds in optimised form.
#ifdef BAYESTEXT_BULK
#elifndef BAYESTEXT_COMPILED_BULK
#define BAYESTEXT_BULK inline
#elifdef __clang__
#define BAYESTEXT_BULK [[gnu::gnu_inline, gnu::noinline]] extern inline
#else  // GCC refuses noinline here, and never inlines unoptimised code.
#define BAYESTEXT_BULK [[gnu::gnu_inline, gnu::optimize("O0")]] extern inline
#endif
