jwarp_layer(compiler jwarp_base)
file(GLOB prelude CONFIGURE_DEPENDS prelude/*)
jwarp_embed(jwarp_compiler PRELUDE_FILES ${prelude})
