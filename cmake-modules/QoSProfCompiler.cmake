# Finds the plugin and the runtime that fit a language's compiler, as a wrapper does.

# Sets `answer` to what the compiler prints, and `complaint` to why it failed, if it did.
function(_qosprof_ask compiler)
  execute_process(
    COMMAND ${compiler} ${ARGN}
    INPUT_FILE /dev/null
    RESULT_VARIABLE status
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_VARIABLE errors ERROR_STRIP_TRAILING_WHITESPACE)
  set(answer "${answer}" PARENT_SCOPE)
  if(status STREQUAL "0")
    set(complaint "" PARENT_SCOPE)
  elseif(errors STREQUAL "")
    set(complaint "${status}" PARENT_SCOPE)
  else()
    set(complaint "${errors}" PARENT_SCOPE)
  endif()
endfunction()

function(_qosprof_quote_for_shell variable)
  if(NOT "${${variable}}" MATCHES "^[-+./_A-Za-z0-9]+$")
    string(REPLACE "'" "'\\''" text "${${variable}}")
    set(${variable} "'${text}'" PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the command that adds a compiler's files, on a line that CMake will not wrap. make
# hands PLUGIN_GCC to a shell, so that is quoted twice.
function(_qosprof_build_advice out program prefix)
  _qosprof_quote_for_shell(program)
  foreach(variable program prefix)
    string(REPLACE "$" "$$" ${variable} "${${variable}}")
    _qosprof_quote_for_shell(${variable})
  endforeach()
  set(${out} "In QoSProf's source, run:\n  make install-plugin PLUGIN_GCC=${program} PREFIX=${prefix}"
    PARENT_SCOPE)
endfunction()

# Ends the function that it is used in, with the named variable as its `problem`.
macro(_qosprof_refuse variable)
  set(problem "${${variable}}" PARENT_SCOPE)
  return()
endmacro()

# Sets `plugin`, `runtime` (the folder of libqosprof) and `run_path`; or else `problem`.
# `folder` is the source folder whose compiler settings count.
function(_qosprof_examine_compiler folder language)
  get_property(prefix GLOBAL PROPERTY QOSPROF_PREFIX)
  foreach(name COMPILER COMPILER_ARG1 COMPILER_ID COMPILER_VERSION FLAGS)
    get_directory_property(${name} DIRECTORY "${folder}" DEFINITION CMAKE_${language}_${name})
  endforeach()
  set(subject "The ${language} compiler, ${COMPILER},")
  if(NOT COMPILER_ID STREQUAL "GNU")
    set(why "${subject} is ${COMPILER_ID} ${COMPILER_VERSION}; expected a GCC, since no other can \
load the plugin. Name one in CMAKE_${language}_COMPILER, in a new build folder.")
    _qosprof_refuse(why)
  endif()

  separate_arguments(arguments UNIX_COMMAND "${COMPILER_ARG1}")
  separate_arguments(flags UNIX_COMMAND "${FLAGS}")
  set(compiler "${COMPILER}" ${arguments})
  _qosprof_ask("${compiler}" ${flags} -print-multi-directory)
  if(NOT complaint AND NOT answer STREQUAL ".")
    set(why "${subject} is set to the ABI '${answer}'; the runtime is for its default ABI only.")
    _qosprof_refuse(why)
  endif()

  _qosprof_ask("${compiler}" -dumpmachine)
  set(machine "${answer}")
  string(REGEX MATCH "^[0-9]+" major "${COMPILER_VERSION}")
  set(plugin "${prefix}/lib/qosprof/plugins/${machine}/${major}/qosprof.so")
  _qosprof_build_advice(advice "${COMPILER}" "${prefix}")
  if(NOT EXISTS "${plugin}")
    set(why "${subject} is GCC ${major} for ${machine}, and its plugin is missing:\n  ${plugin}\n\
${advice}")
    _qosprof_refuse(why)
  endif()

  _qosprof_try_plugin("${compiler}" ${language} "${plugin}")
  if(complaint)
    string(REPLACE "\n" "\n  " complaint "${complaint}")
    set(why "${subject} cannot load its plugin:\n  ${complaint}\n${advice}")
    _qosprof_refuse(why)
  endif()

  _qosprof_find_runtime("${prefix}" "${machine}")
  foreach(file "${runtime}/libqosprof.so" "${runtime}/libqosprof.a")
    if(NOT EXISTS "${file}")
      set(why "${subject} is for ${machine}, and its runtime is missing:\n  ${file}\n${advice}")
      _qosprof_refuse(why)
    endif()
  endforeach()
  set(plugin "${plugin}" PARENT_SCOPE)
  set(runtime "${runtime}" PARENT_SCOPE)
  set(run_path "${run_path}" PARENT_SCOPE)
  set(problem "" PARENT_SCOPE)
endfunction()

# Sets `complaint`. A plugin for another release of the same major version is found only this way.
function(_qosprof_try_plugin compiler language plugin)
  set(input_C c)
  set(input_CXX c++)
  set(input_Fortran f95 -ffree-form)
  _qosprof_ask("${compiler}" "-fplugin=${plugin}" -fsyntax-only -x ${input_${language}} /dev/null)
  set(complaint "${complaint}" PARENT_SCOPE)
endfunction()

# Sets `runtime` and `run_path`. A target's own runtime comes first. Vendors spell the host's target
# in several ways, so the host's runtime serves any other compiler for its processor.
function(_qosprof_find_runtime prefix machine)
  set(own "${prefix}/lib/qosprof/targets/${machine}")
  string(REGEX MATCH "^[^-]*" processor "${machine}")
  if(EXISTS "${own}" OR NOT "@TARGET@" MATCHES "^${processor}-")
    set(runtime "${own}" PARENT_SCOPE)
    set(run_path "${own}" PARENT_SCOPE)
  else()
    set(runtime "${prefix}/lib" PARENT_SCOPE)
    set(run_path "${prefix}/lib/qosprof/lib" PARENT_SCOPE)
  endif()
endfunction()

# As _qosprof_examine_compiler, but a compiler is run once, however many targets it builds.
function(_qosprof_compiler folder language)
  set(settings "${language}")
  foreach(name COMPILER COMPILER_ARG1 FLAGS)
    get_directory_property(value DIRECTORY "${folder}" DEFINITION CMAKE_${language}_${name})
    string(APPEND settings "\n${value}")
  endforeach()
  string(SHA1 key "${settings}")
  get_property(known GLOBAL PROPERTY _qosprof_${key}_problem SET)
  if(NOT known)
    _qosprof_examine_compiler("${folder}" ${language})
  endif()
  foreach(name plugin runtime run_path problem)
    if(NOT known)
      set_property(GLOBAL PROPERTY _qosprof_${key}_${name} "${${name}}")
    endif()
    get_property(value GLOBAL PROPERTY _qosprof_${key}_${name})
    set(${name} "${value}" PARENT_SCOPE)
  endforeach()
endfunction()

# Sets `out` to the languages that are enabled in a source folder, and that the plugin serves.
function(_qosprof_languages out folder)
  set(languages "")
  foreach(language C CXX Fortran)
    get_directory_property(loaded DIRECTORY "${folder}" DEFINITION CMAKE_${language}_COMPILER_LOADED)
    if(loaded)
      list(APPEND languages ${language})
    endif()
  endforeach()
  set(${out} "${languages}" PARENT_SCOPE)
endfunction()
