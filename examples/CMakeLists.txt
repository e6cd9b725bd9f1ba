# Each example checks its own result, so each is a test too.
foreach(source basics.c basics.cpp fragments.cpp writev.cpp)
  string(MAKE_C_IDENTIFIER example_${source} name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weft::weft)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
