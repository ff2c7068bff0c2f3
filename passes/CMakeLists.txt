add_folder_library(passes .)
target_link_libraries(passes PUBLIC config support llvm)
# --print-plan asks the runtime's own planners.
target_sources(passes PRIVATE ../runtime/tiles/cache_plan.c ../runtime/tiles/chip_plan.c
                              ../runtime/tiles/cache_cost.c ../runtime/tiles/estimate.c)
