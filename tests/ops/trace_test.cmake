# Runs PROGRAM under several settings, and checks which topics appear where.
cmake_minimum_required(VERSION 3.22)

set(all_topics copy pack plan position unpack)
set(file ${CMAKE_CURRENT_BINARY_DIR}/trace_test.log)

function(expect_topics text)
  string(REGEX MATCHALL "weft\\[[0-9]+\\] [a-z]+" found "${text}")
  list(TRANSFORM found REPLACE ".* " "")
  list(REMOVE_DUPLICATES found)
  list(SORT found)
  if(NOT "${found}" STREQUAL "${ARGN}")
    message(FATAL_ERROR "expected the topics '${ARGN}' in:\n${text}")
  endif()
endfunction()

function(run topics path)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env "WEFT_TRACE=${topics}" "WEFT_TRACE_FILE=${path}" ${PROGRAM}
    OUTPUT_VARIABLE output ERROR_VARIABLE errors COMMAND_ERROR_IS_FATAL ANY)
  expect_topics("${output}")
  expect_topics("${errors}" ${ARGN})
endfunction()

file(REMOVE ${file})
run("" ${file})
if(EXISTS ${file})
  message(FATAL_ERROR "the file was made although nothing is traced")
endif()

foreach(topic IN LISTS all_topics)
  run(${topic} "" ${topic})
endforeach()
run(all "" ${all_topics})
run(" Pack, COPY," "" copy pack)

# Mistakes are reported under the topic "trace".
run("pack,pcak" "" pack trace)
run(copy ${file}/missing/folder copy trace)

run(pack ${file})
run(plan ${file})
file(READ ${file} text)
expect_topics("${text}" pack plan)
