jwarp_layer(classfile jwarp_compiler)
