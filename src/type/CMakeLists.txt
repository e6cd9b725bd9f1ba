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
  signature.cpp
  signature_match.cpp
  signature_mirror.cpp
  signature_queries.cpp
  signature_recompress.cpp
  type.cpp
)
