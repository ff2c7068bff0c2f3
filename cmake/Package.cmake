# Manual pages, installation and the .deb. The build's bin/, lib/, include/ and share/ hold just what
# users need, and find each other by relative paths, so installing copies them whole.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(lib/cmake/Pagelane/PagelaneConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

file(GLOB templates CONFIGURE_DEPENDS docs/man/*.1.in)
foreach(template IN LISTS templates)
  get_filename_component(command ${template} NAME_WE)
  set(page ${PROJECT_BINARY_DIR}/share/man/man1/${command}.1)
  if(TARGET ${command})
    add_custom_command(OUTPUT ${page} DEPENDS ${command} ${template} cmake/ManualPage.cmake
      COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${command}> -DTEMPLATE=${template}
              -DPAGE=${page} -DVERSION=${PROJECT_VERSION} -DLLVM=${PAGELANE_LLVM_MAJOR}
              -P ${PROJECT_SOURCE_DIR}/cmake/ManualPage.cmake VERBATIM)
    list(APPEND pages ${page})
  endif()
endforeach()
add_custom_target(manual ALL DEPENDS ${pages})

foreach(folder bin lib include share)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder} DESTINATION . USE_SOURCE_PERMISSIONS)
endforeach()
install(DIRECTORY machines DESTINATION share/pagelane)
install(DIRECTORY docs examples DESTINATION share/doc/pagelane PATTERN man EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/pagelane)

# What every link needs is a dependency; what only some options need is recommended.
set(llvm ${PAGELANE_LLVM_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, libomp-${llvm}-dev, libjansson-dev, libsleef-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(MPI_LINK_OPTIONS)
  list(APPEND recommended libmpich-dev mpich)
endif()
if(TARGET pagelane-fc)
  list(APPEND recommended flang-${llvm})
endif()
if(TARGET tuple)
  list(APPEND recommended ecl) # whose modules hold its compiler
endif()
list(APPEND recommended llvm-${llvm}) # whose llvm-ar packs the runtime for ports
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_PACKAGE_CONTACT "The Pagelane project")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
       "Pagelane runs numerical loops in tiles and vector lanes, on threads and across\n"
       "MPI ranks, and stages their arrays through on-chip memory.")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
