cmake_minimum_required(VERSION 3.22)
project(weft VERSION 1.0.0 DESCRIPTION "An engine for MPI datatypes" LANGUAGES C CXX)

option(WEFT_BUILD_TESTS "Build the tests" OFF)
option(WEFT_OPENMP "Let large calls use OpenMP threads on request" ON)
option(WEFT_WERROR "Treat warnings as errors" OFF)

include(cmake/Compiler.cmake)

add_subdirectory(src)

if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
