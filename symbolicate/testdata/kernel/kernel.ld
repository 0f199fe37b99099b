PHDRS { text PT_LOAD; percpu PT_LOAD; note PT_NOTE; }
SECTIONS {
	. = 0xffffffff81000000;
	.text : { _text = .; *(.text) *(.text.*) *(.init.text) _etext = .; } :text
	.notes : { *(.note.*) } :text :note
	.data..percpu 0 : { *(.data..percpu) } :percpu
	/DISCARD/ : { *(.modinfo) }
}
