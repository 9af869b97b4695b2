set(json nlohmann_json::nlohmann_json)

add_layer(base USES PkgConfig::xxhash ${SYSTEM_LIBRARIES})
add_layer(physics)
add_layer(geometry ON base USES TBB::tbb)
add_layer(scene ON geometry physics USES PkgConfig::muparser PkgConfig::toml ${json})
add_layer(import ON scene USES PkgConfig::assimp ${ASSIMP_NEEDS} PkgConfig::exif PkgConfig::pugixml PkgConfig::stb PkgConfig::zip PkgConfig::zlib ${json})
add_layer(setup ON import USES TBB::tbb)
add_layer(solver ON setup USES TBB::tbb)
add_layer(trace ON base)
add_layer(kernels ON solver trace)
if(EMSCRIPTEN)
  add_layer(backends ON solver USES PkgConfig::hwy TBB::tbb WITHOUT gpu cuda opencl)
else()
  add_layer(backends ON kernels USES PkgConfig::hwy TBB::tbb)
  file(GLOB kernel_sources CONFIGURE_DEPENDS physics/*.hpp pictures/jobs/* trace/* kernels/* backends/cuda/*.cu
    setup/stencil.hpp setup/transfer.hpp solver/convert.hpp solver/mover_paths.hpp solver/schemes.hpp)
endif()
add_layer(analysis ON solver)
add_layer(simulation ON analysis USES TBB::tbb)
add_layer(pictures ON simulation)
add_layer(io ON simulation USES ${HDF5})
add_layer(instruments ON io)
add_layer(run ON pictures instruments)
add_layer(tuning ON simulation)
add_layer(choice ON tuning backends)
add_layer(validation ON instruments)
add_layer(sweep ON run)
add_layer(live ON run tuning)

# The sources of kernels are also the key of their cache.
file(GLOB embedded CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*/*.toml ${PROJECT_SOURCE_DIR}/assets/*/*.jpg)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp
  ${kernel_sources} ${embedded} ${INTER_FOLDER}/Inter-Regular.otf ${INTER_FOLDER}/Inter-SemiBold.otf ${ICON_FONT})
target_sources(base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(EMSCRIPTEN)
  # These take little of the time, and much of the download.
  foreach(layer base scene import io run tuning sweep live)
    target_compile_options(${layer} PRIVATE -Oz)
    set_target_properties(${layer} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endforeach()
  set(targets HWY_COMPILE_ONLY_STATIC)
elseif(WAKELAB_SANITIZE)
  # Only the layers that visit every cell repay the time that optimising them takes. There, UBSan's
  # checks of every pointer would double that time, and keep SIMD packs out of registers.
  foreach(layer geometry setup solver backends simulation pictures)
    target_compile_options(${layer} PRIVATE -O1 -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
    set_target_properties(${layer} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endforeach()
  set(targets HWY_COMPILE_ONLY_STATIC)
  # Checking the scope of every pack would keep it in memory.
  set(for_sanitizers -march=native -fno-sanitize-address-use-after-scope)
else()
  # These only run to write a kernel's source.
  target_compile_options(kernels PRIVATE -Og)
  # These hand the work to the layers below them.
  foreach(layer io run tuning choice validation sweep live)
    target_compile_options(${layer} PRIVATE -O1)
  endforeach()
  # A pack must have a size, which rules out the scalable instruction sets.
  set(targets "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endif()
# In the order in which they are written, the 3D kernels spill less. Without the second flag, -O1 leaves
# out vzeroupper, which slows the callers. Clang, which lints, lacks both.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND WAKELAB_PRECOMPILE)
  set(for_gcc -fno-tree-ter -fexpensive-optimizations)
endif()
set_source_files_properties(backends/cpu/vector_kernels.cpp backends/cpu/boundary_kernels.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS ${targets} COMPILE_OPTIONS "-Wno-psabi;${for_gcc};${for_sanitizers}")
if(EMSCRIPTEN)
  # Clang's `flatten` goes only one call deep.
  set_property(SOURCE backends/cpu/vector_kernels.cpp backends/cpu/boundary_kernels.cpp
    APPEND PROPERTY COMPILE_OPTIONS -mllvm=-inline-threshold=20000 -mllvm=-inline-cold-callsite-threshold=20000)
else()
  # These are long, and wait more than they compute.
  set_property(SOURCE backends/cpu/boundary_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -O1)
endif()
