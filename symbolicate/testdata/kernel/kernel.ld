/* As on arm64, _stext lies some way after _text. */
PHDRS { text PT_LOAD; percpu PT_LOAD; note PT_NOTE; }
SECTIONS {
	. = 0xffffffff81000000;
	.text : { _text = .; _stext = . + 0x10; *(.text) *(.text.*) *(.init.text) _etext = .; } :text
	.notes : { *(.note.*) } :text :note
	.data..percpu 0 : { *(.data..percpu) } :percpu
	/DISCARD/ : { *(.modinfo) }
}
