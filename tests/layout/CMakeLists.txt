weft_add_test(layout_test SOURCES
  equal_plans_test.cpp overlap_test.cpp queries_test.cpp rewrite_test.cpp)
