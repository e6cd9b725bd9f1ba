target_sources(weft_objects PRIVATE
  trace.cpp
)
