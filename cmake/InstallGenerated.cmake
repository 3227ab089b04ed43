# Runs while installing: the program prints its own man page and completion scripts.

file(REMOVE_RECURSE ${drafts})
file(MAKE_DIRECTORY ${drafts})
file(CREATE_LINK ${program} ${drafts}/ukemi SYMBOLIC)

# A macro, so that what is installed reaches install_manifest.txt.
macro(install_draft draft folder name)
  get_filename_component(destination ${folder} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(INSTALL DESTINATION ${destination} TYPE FILE RENAME ${name} FILES ${drafts}/${draft})
endmacro()

macro(install_output folder name)
  execute_process(COMMAND ${drafts}/ukemi ${ARGN} OUTPUT_FILE ${drafts}/output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "cannot make ${name}: `ukemi ${ARGV2}` ended with ${status}")
  endif()
  install_draft(output ${folder} ${name})
endmacro()

install_output(${man}/man1 ukemi.1 man)
install_output(${data}/bash-completion/completions ukemi completion bash)
install_output(${data}/zsh/site-functions _ukemi completion zsh)
install_output(${data}/fish/vendor_completions.d ukemi.fish completion fish)

if(also_ninja)
  file(CREATE_LINK ukemi ${drafts}/ninja SYMBOLIC)
  install_draft(ninja ${bin} ninja)
endif()
