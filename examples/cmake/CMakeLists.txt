cmake_minimum_required(VERSION 3.19)
project(Pricer CXX)

find_package(QoSProf 0.1 REQUIRED)

add_library(pricing STATIC pricing.cc)
add_executable(price main.cc)
target_link_libraries(price PRIVATE pricing)

qosprof_instrument(pricing price)

add_custom_target(report
  COMMAND QoSProf::qosprof record -o profile.json -- $<TARGET_FILE:price>
  COMMAND QoSProf::qosprof report profile.json
  VERBATIM)
