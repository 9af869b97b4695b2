# embed_files(OUTPUT FILE...) writes a source file that defines wakelab::embedded_files().
# A file outside the source tree is named fonts/NAME. Run as a script, this does the writing.
# The web page has two programs, so there the contents go into OUTPUT.bin, which both load.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed_files output)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -Doutput=${output} -Droot=${PROJECT_SOURCE_DIR} "-Dfiles=${ARGN}"
              -Dis_apart=${EMSCRIPTEN} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
  endfunction()
  return()
endif()

set(total 0)
foreach(file IN LISTS files)
  file(RELATIVE_PATH name ${root} ${file})
  string(REGEX REPLACE "^\\.\\..*/" "fonts/" name ${name})
  file(SIZE ${file} size)
  if(is_apart)
    string(APPEND entries "{\"${name}\", {bytes + ${total}, ${size}}},\n")
    math(EXPR total "${total} + ${size} + 1")
    list(APPEND parts ${file} ${output}.zero)
  else()
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    string(APPEND entries "{\"${name}\", {\"${bytes}\", ${size}}},\n")
  endif()
endforeach()
if(is_apart)
  execute_process(COMMAND head -c 1 /dev/zero OUTPUT_FILE ${output}.zero COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND cat ${parts} OUTPUT_FILE ${output}.bin COMMAND_ERROR_IS_FATAL ANY)
  set(room "static char bytes[${total}];\nstd::span<char> wakelab::room_for_embedded_files() { return bytes; }\n")
endif()
file(WRITE ${output} "#include \"engine/base/embedded.hpp\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
${room}std::span<const wakelab::EmbeddedFile> wakelab::embedded_files() {
static constexpr EmbeddedFile files[] = {
${entries}};
return files;
}
")
