# add_layer(FOLDER ON [LAYER...] [USES LIBRARY...] [WITHOUT FOLDER...]) makes a folder a library of that
# name. Its include path holds only itself and the layers that it is on, as links in the build
# folder, so an include of any other does not compile.
#
# Code that differs between systems is in the layer's folders `linux`, `windows`, `web` and, for the
# first two together, `desktop`. WITHOUT names more folders to leave out.
#
# A layer is compiled as one unit: most of a file's time goes on templates that its neighbours need
# too, so this halves the build. A file with options of its own stays apart.
function(add_layer name)
  cmake_parse_arguments(layer "" "" "ON;USES;WITHOUT" ${ARGN})
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME top)
  set(includes ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${includes}/${top})
  file(CREATE_LINK ${folder} ${includes}/${top}/${name} SYMBOLIC)
  foreach(below IN LISTS layer_ON)
    if(NOT TARGET ${below})
      message(FATAL_ERROR "${name} cannot be on ${below}, which must be added first.")
    endif()
  endforeach()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(other IN LISTS other_platforms layer_WITHOUT)
    file(GLOB_RECURSE foreign ${folder}/${other}/*.cpp)
    list(REMOVE_ITEM sources "" ${foreign})
  endforeach()
  if(NOT sources)
    add_library(${name} INTERFACE)
    target_include_directories(${name} INTERFACE ${includes})
    return()
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${includes})
  target_link_libraries(${name} PUBLIC ${layer_ON} PRIVATE ${layer_USES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(WAKELAB_PRECOMPILE)
    target_precompile_headers(${name} REUSE_FROM precompiled)
  endif()
endfunction()
