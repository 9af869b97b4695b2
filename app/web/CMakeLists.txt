# The site, in the folder `site`. The same objects are linked twice: with threads, and for a page
# that may have none.
set(site ${PROJECT_BINARY_DIR}/site)
string(REPLACE -pthread "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
add_link_options(--bind -sMODULARIZE -sEXPORT_ES6 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB --no-entry
  -sDYNAMIC_EXECUTION=0)
add_compile_options(-pthread)
add_link_options(-Wno-version-check)

add_library(page OBJECT main.cpp)
target_link_libraries(page PUBLIC ui backends)
foreach(kind single threads)
  add_executable(${kind} $<TARGET_OBJECTS:page>)
  target_link_libraries(${kind} PRIVATE ui backends)
  target_link_options(${kind} PRIVATE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sINITIAL_MEMORY=64MB
    -sFORCE_FILESYSTEM -sEXPORT_EXCEPTION_HANDLING_HELPERS -sEXPORTED_RUNTIME_METHODS=FS,ENV)
endforeach()
target_link_options(single PRIVATE -sENVIRONMENT=web)
target_link_options(threads PRIVATE -sENVIRONMENT=web,worker -pthread -Wno-pthreads-mem-growth
  -sPTHREAD_POOL_SIZE=navigator.hardwareConcurrency+2 -sPTHREAD_POOL_SIZE_STRICT=0)

add_executable(reader reader.cpp)
target_link_libraries(reader PRIVATE import)
target_link_options(reader PRIVATE -sENVIRONMENT=web -sFILESYSTEM=0)
# Every loop of it calls the page, which can then end one that would never end by itself.
add_custom_command(TARGET reader POST_BUILD WORKING_DIRECTORY ${site} VERBATIM
  COMMAND $ENV{EM_BINARYEN_ROOT}/bin/wasm-opt reader.wasm -o reader.wasm --log-execution=watch
          --enable-simd --enable-exception-handling --enable-threads --enable-bulk-memory --enable-nontrapping-float-to-int)
set_target_properties(single threads reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site})

file(GLOB pages CONFIGURE_DEPENDS *.js *.html *.css)
add_custom_target(site
  COMMAND ${CMAKE_COMMAND} -E copy ${pages} ${PROJECT_SOURCE_DIR}/assets/wakelab.svg ${site}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_BINARY_DIR}/engine/embedded_files.cpp.bin ${site}/files.bin
  COMMAND ${CMAKE_COMMAND} -Dsite=${site} -P ${CMAKE_CURRENT_SOURCE_DIR}/list_files.cmake
  DEPENDS single threads reader VERBATIM)
