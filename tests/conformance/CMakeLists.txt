find_package(nlohmann_json REQUIRED)

# It needs nothing but GoogleTest and a header, so that it can be cross-built.
add_executable(conformance_test conformance_test.cpp)
target_link_libraries(conformance_test PRIVATE weft_static weft_test_main nlohmann_json::nlohmann_json)
target_compile_definitions(conformance_test PRIVATE CASES_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
weft_register_each_isa(conformance_test)
