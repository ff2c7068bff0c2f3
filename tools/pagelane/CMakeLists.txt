add_executable(pagelane main.c machines.c run.c)
target_link_libraries(pagelane PRIVATE config)
