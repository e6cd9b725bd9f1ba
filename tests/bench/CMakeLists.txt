weft_add_test(workloads_test SOURCES workloads_test.cpp LIBRARIES weft_sweep)

if(TARGET weft_demo)
  add_test(NAME demo COMMAND weft_demo)
endif()

if(TARGET weft_bench)
  find_package(Python3 3.9 REQUIRED)
  add_test(NAME bench_programs
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
  set_tests_properties(bench_programs PROPERTIES ENVIRONMENT BIN=$<TARGET_FILE_DIR:weft_bench>)
endif()
