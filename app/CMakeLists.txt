# The work is done by the engine and by OpenGL.
if(EMSCRIPTEN)
  add_compile_options(-Oz)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
elseif(NOT WAKELAB_SANITIZE)
  add_compile_options(-O1)
endif()
link_libraries(glad imgui_backends nlohmann_json::nlohmann_json PkgConfig::stb)

add_layer(render ON run USES ${HEADLESS_GL})
add_layer(record ON render)
add_layer(ui ON record live sweep)
if(EMSCRIPTEN)
  add_subdirectory(web)
  return()
endif()
add_layer(cli ON ui choice validation USES CLI11::CLI11)

set_source_files_properties(cli/arguments.cpp cli/info.cpp PROPERTIES
  COMPILE_DEFINITIONS WAKELAB_VERSION="${PROJECT_VERSION}")
# Parsing the arguments takes no time, but optimising the parser takes long.
set_source_files_properties(cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

add_executable(wakelab main.cpp)
target_link_libraries(wakelab PRIVATE cli)
if(WIN32)
  add_subdirectory(windows)
endif()
