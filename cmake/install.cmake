# What `cmake --install` and the packages hold. The scenes, shaders and fonts are in the program.
include(GNUInstallDirs)

install(TARGETS wakelab)
install(FILES assets/wakelab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES assets/wakelab.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES assets/wakelab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md LICENSE third_party/NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN remake EXCLUDE)

# The terms of what is compiled into the program, as the packages that provide it state them.
set(licences ${CMAKE_INSTALL_DOCDIR}/licences)
foreach(package fonts-inter fonts-material-design-icons-iconfont libcli11-dev libfast-float-dev libfmt-dev libglm-dev libhwy-dev
                libimgui-dev libkissfft-dev libtbb-dev libtomlplusplus-dev nlohmann-json3-dev opencl-c-headers python3-glad)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licences} RENAME ${package} OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${licences} OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Wakelab project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "wind tunnel for teaching fluid mechanics")
set(CPACK_PACKAGE_DESCRIPTION "Paint obstacles into a running flow, measure it against theory, and record
clips for class. It runs on a GPU or on the processor.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, so the program does not name them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl-mesa0, libglx-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, ocl-icd-libopencl1")
include(CPack)
