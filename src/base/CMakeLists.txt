jwarp_layer(base Threads::Threads ${CMAKE_DL_LIBS})
