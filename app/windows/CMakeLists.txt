enable_language(RC)
set(icon ${CMAKE_CURRENT_BINARY_DIR}/wakelab.ico)
set(drawing ${PROJECT_SOURCE_DIR}/assets/wakelab.svg)
add_custom_command(OUTPUT ${icon} DEPENDS ${drawing}
  COMMAND rsvg-convert -w 32 ${drawing} -o 32.png
  COMMAND rsvg-convert -w 48 ${drawing} -o 48.png
  COMMAND rsvg-convert -w 256 ${drawing} -o 256.png
  COMMAND icotool -c -o ${icon} 32.png 48.png -r 256.png)
configure_file(wakelab.rc wakelab.rc @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/wakelab.rc PROPERTIES
  OBJECT_DEPENDS "${icon};${CMAKE_CURRENT_SOURCE_DIR}/wakelab.manifest")
add_library(resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/wakelab.rc)
# The stack is as large as on Linux, for every thread.
target_link_options(resources INTERFACE -Wl,--stack,8388608)

add_executable(console console.cpp)
set_target_properties(console PROPERTIES OUTPUT_NAME wakelab SUFFIX .com)

target_link_libraries(wakelab PRIVATE resources)
set_target_properties(wakelab PROPERTIES WIN32_EXECUTABLE ON)
add_dependencies(wakelab console)
