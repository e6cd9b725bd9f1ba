target_sources(weft_objects PRIVATE
  arena.cpp
  describe.cpp
  layout.cpp
  lower.cpp
  order.cpp
  overlap.cpp
  picture.cpp
  rewrite.cpp
  stride_sums.cpp
)
