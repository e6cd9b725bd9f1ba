weft_add_test(type_test SOURCES bounds_test.cpp)
