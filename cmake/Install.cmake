# What `cmake --install` and a wheel hold. docs/install.md lists it.
include(GNUInstallDirs)

# ukemi_install(PROGRAM)
function(ukemi_install program)
  if(SKBUILD)
    # Nothing under share/: pip would leave its folders behind when it uninstalls.
    install(PROGRAMS ${program} DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME ukemi)
    # conda's compilers record their own folder, which means nothing where the wheel goes.
    install(CODE "file(RPATH_REMOVE FILE [[${SKBUILD_SCRIPTS_DIR}/ukemi]])")
    return()
  endif()
  install(PROGRAMS ${program} TYPE BIN RENAME ukemi)
  install(FILES LICENSE TYPE DOC)
  install(CODE "set(bin [[${CMAKE_INSTALL_BINDIR}]])
    set(data [[${CMAKE_INSTALL_DATADIR}]])
    set(man [[${CMAKE_INSTALL_MANDIR}]])
    set(drafts [[${PROJECT_BINARY_DIR}/installed]])
    set(program [[${program}]])
    set(also_ninja ${UKEMI_INSTALL_NINJA})")
  install(SCRIPT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/InstallGenerated.cmake)
endfunction()

# The notices of a library that is linked in from its source, and of the fmt inside spdlog.
function(ukemi_install_licences name source)
  file(GLOB notices ${source}/LICENSE ${source}/LICENSE.MIT
    ${source}/include/spdlog/fmt/bundled/*.license.rst)
  if(SKBUILD)
    install(FILES ${notices} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/${name})
  else()
    install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${name})
  endif()
endfunction()
