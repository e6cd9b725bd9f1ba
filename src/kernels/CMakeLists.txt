# Only the files in an instruction set's folder get its flags; isa.cpp decides which of them run.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(WEFT_AVX2_FLAGS -mavx2 -mbmi -mbmi2 -mmovbe -mf16c -mtune=haswell)
  set(WEFT_AVX512_FLAGS ${WEFT_AVX2_FLAGS} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()

# Kernels are tight loops, whose speed depends on where they start.
function(weft_move_source source)
  target_sources(weft_objects PRIVATE ${source})
  # Under a sanitizer no loop can be vectorised, which clang would warn of.
  set(flags -fopenmp-simd -falign-loops=32 $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed> ${ARGN})
  set_source_files_properties(${source} TARGET_DIRECTORY weft_objects
                              PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

target_sources(weft_objects PRIVATE isa.cpp move_table.cpp)
# There are a thousand small loops in this one, and -O3 would only make copies of them.
weft_move_source(generic/passes.cpp -fno-tree-vectorize $<$<CONFIG:Release>:-O2>)
weft_move_source(generic/blocks.cpp -fno-tree-vectorize)
weft_move_source(generic/sized.cpp -fno-tree-vectorize)
weft_move_source(generic/matrices.cpp)
if(WEFT_AVX2_FLAGS)
  weft_move_source(avx2/blocks.cpp -fno-tree-vectorize ${WEFT_AVX2_FLAGS})
  weft_move_source(avx2/shuffles.cpp ${WEFT_AVX2_FLAGS})
  weft_move_source(avx2/matrices.cpp ${WEFT_AVX2_FLAGS})
  weft_move_source(avx512/blocks.cpp ${WEFT_AVX512_FLAGS})
  weft_move_source(avx512/permutes.cpp ${WEFT_AVX512_FLAGS} -mavx512vbmi)
  weft_move_source(avx512/matrices.cpp ${WEFT_AVX512_FLAGS})
endif()

include(dense.cmake)
