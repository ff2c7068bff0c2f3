add_subdirectory(driver)
add_subdirectory(cc)
add_subdirectory(pagelane)
add_subdirectory(network)
