target_sources(weft_objects PRIVATE
  arguments.cpp
  arrays.cpp
  assemble.cpp
  builder.cpp
  constructors.cpp
  fail.cpp
  integer_list.cpp
  op.cpp
  parts.cpp
  predefined.cpp
  type.cpp
)
