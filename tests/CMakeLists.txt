if(WEFT_GOOGLETEST_SOURCE)
  include(GoogleTestFromSource)
else()
  find_package(GTest REQUIRED)
endif()
find_package(fmt REQUIRED)

# Tests are many and small, so they take longer to compile than to run.
add_compile_options(-O1)

add_subdirectory(support)

# A ctest entry for each instruction set. Those that the machine lacks report a skip.
function(weft_register_each_isa name)
  foreach(isa generic avx2 avx512)
    add_test(NAME ${name}.${isa} COMMAND ${name} --needs-isa=${isa})
    set_tests_properties(${name}.${isa} PROPERTIES ENVIRONMENT WEFT_ISA=${isa} SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# weft_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [EACH_ISA])
# One GoogleTest executable and its ctest entry; with EACH_ISA, an entry for each instruction set.
function(weft_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "EACH_ISA" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${TEST_SOURCES})
  target_link_libraries(${name} PRIVATE weft_test_main weft_test_support ${TEST_LIBRARIES})
  if(TEST_EACH_ISA)
    weft_register_each_isa(${name})
  else()
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

add_subdirectory(type)
add_subdirectory(conformance)
add_subdirectory(c)
if(WEFT_BUILD_CLI)
  add_subdirectory(cli)
endif()
add_subdirectory(ops)
add_subdirectory(portals)

if(WEFT_BUILD_BENCH)
  add_subdirectory(bench)
endif()
add_subdirectory(layout)
add_subdirectory(moves)
