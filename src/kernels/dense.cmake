# The loops spell out their vectors. Left to itself, g++ 12 fuses the multiplications and additions
# of complex numbers in spite of -ffp-contract=off, and results would depend on the instruction set.
# A project that embeds weft may have -ffast-math, which would change what becomes of NaNs.
function(weft_dense_source source)
  target_sources(weft_objects PRIVATE ${source})
  set(flags -falign-loops=32 -fno-fast-math -ffp-contract=off -fno-tree-vectorize
            -fno-tree-slp-vectorize ${ARGN})
  set_source_files_properties(${source} TARGET_DIRECTORY weft_objects
                              PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

weft_dense_source(dense.cpp -DWEFT_FIRST_DENSE_TABLE)
if(WEFT_AVX2_FLAGS)
  weft_dense_source(avx2/dense.cpp ${WEFT_AVX2_FLAGS})
  weft_dense_source(avx2/swapping_stores.cpp ${WEFT_AVX2_FLAGS})
  weft_dense_source(avx512/dense.cpp ${WEFT_AVX512_FLAGS})
endif()
