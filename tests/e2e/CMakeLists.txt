add_subdirectory(daemon/server)
add_subdirectory(docs)
add_subdirectory(record)
add_subdirectory(window)
