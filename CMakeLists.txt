cmake_minimum_required(VERSION 3.25)
project(wakelab VERSION 0.2.0 LANGUAGES C CXX)

option(WAKELAB_TESTS "Build the tests" OFF)
set(WAKELAB_TEST_FILES "" CACHE STRING "If set, only the engine is built, with the tests whose paths start like this")
option(WAKELAB_PRECOMPILE "Use precompiled headers, which clang-tidy cannot read" ON)
option(WAKELAB_WERROR "Treat warnings as errors" OFF)
set(WAKELAB_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # a layer compiles without waiting for those below it
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)

if(EMSCRIPTEN)
  set(other_platforms desktop linux windows)
elseif(WIN32)
  set(other_platforms linux web)
else()
  set(other_platforms web windows)
endif()

include(third_party/libraries.cmake)
include(cmake/layers.cmake)
include(cmake/embed.cmake)

# A compiler that fused products with sums by itself would give each system its own results.
add_compile_options(
  -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno $<$<BOOL:${WAKELAB_WERROR}>:-Werror>)
link_libraries(fmt::fmt glm::glm ${THREADS})
if(WAKELAB_SANITIZE)
  add_compile_options(-fsanitize=${WAKELAB_SANITIZE} -fno-sanitize-recover=all -O0 -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${WAKELAB_SANITIZE})
endif()

# Nearly every file includes these, and parsing them is most of the build.
set(common_headers
  <algorithm> <cmath> <filesystem> <functional> <future> <map> <memory> <set> <span> <string>
  <variant> <vector> <fmt/format.h> ${PROJECT_SOURCE_DIR}/engine/base/space.hpp)
if(WAKELAB_PRECOMPILE)
  # Since GCC 13, -O2 implies these, and a layer at another level could not use the header without them.
  set(implied -munroll-only-small-loops -mvzeroupper)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag("${implied}" takes_implied_flags)
  if(takes_implied_flags)
    add_compile_options(${implied})
  endif()
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
  target_precompile_headers(precompiled PRIVATE ${common_headers})
endif()

add_subdirectory(engine)
add_subdirectory(app)
if(WAKELAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  include(cmake/install.cmake)
endif()
