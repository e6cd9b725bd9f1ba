# For a cross build, which cannot link this machine's GoogleTest.
foreach(part gtest gtest_main)
  add_library(${part} STATIC)
  add_library(GTest::${part} ALIAS ${part})
  target_include_directories(${part} SYSTEM PUBLIC ${WEFT_GOOGLETEST_SOURCE}/include
                                            PRIVATE ${WEFT_GOOGLETEST_SOURCE})
  target_compile_options(${part} PRIVATE -O0 -w)
endforeach()
target_sources(gtest PRIVATE ${WEFT_GOOGLETEST_SOURCE}/src/gtest-all.cc)
target_sources(gtest_main PRIVATE ${WEFT_GOOGLETEST_SOURCE}/src/gtest_main.cc)
target_link_libraries(gtest_main PUBLIC gtest)
