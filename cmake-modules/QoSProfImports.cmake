# The imported targets.

# It is left undefined if no enabled compiler fits, which is no error unless the project uses it.
function(_qosprof_import_runtime)
  if(NOT QOSPROF_INSTRUMENT)
    add_library(QoSProf::runtime INTERFACE IMPORTED)
    return()
  endif()
  _qosprof_languages(languages "${CMAKE_CURRENT_SOURCE_DIR}")
  foreach(language IN LISTS languages)
    _qosprof_compiler("${CMAKE_CURRENT_SOURCE_DIR}" ${language})
    if(NOT problem)
      _qosprof_link_item(item "${plugin}" "${runtime}" "${run_path}" "")
      add_library(QoSProf::runtime INTERFACE IMPORTED)
      set_property(TARGET QoSProf::runtime PROPERTY INTERFACE_LINK_LIBRARIES "${item}")
      return()
    endif()
  endforeach()
endfunction()

if(NOT TARGET QoSProf::qosprof)
  add_executable(QoSProf::qosprof IMPORTED)
  set_property(TARGET QoSProf::qosprof PROPERTY IMPORTED_LOCATION "${QoSProf_PREFIX}/bin/qosprof")

  add_library(QoSProf::headers INTERFACE IMPORTED)
  set_property(TARGET QoSProf::headers PROPERTY
    INTERFACE_INCLUDE_DIRECTORIES "${QoSProf_PREFIX}/lib/qosprof/include")

  add_library(QoSProf::flow SHARED IMPORTED)
  set_target_properties(QoSProf::flow PROPERTIES
    IMPORTED_LOCATION "${QoSProf_PREFIX}/lib/qosprof/lib/libqosprof-flow.so.1"
    IMPORTED_SONAME libqosprof-flow.so.1
    INTERFACE_LINK_LIBRARIES QoSProf::headers)

  add_library(QoSProf::flow_static STATIC IMPORTED)
  set_target_properties(QoSProf::flow_static PROPERTIES
    IMPORTED_LOCATION "${QoSProf_PREFIX}/lib/libqosprof-flow.a"
    INTERFACE_LINK_LIBRARIES "QoSProf::headers;-ldl;-pthread")
endif()
if(NOT TARGET QoSProf::runtime)
  _qosprof_import_runtime()
endif()
