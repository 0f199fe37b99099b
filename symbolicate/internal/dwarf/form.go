package dwarf

// A form is the way in which an attribute's value is stored.
type form uint16

const (
	formAddr          form = 0x01
	formBlock2        form = 0x03
	formBlock4        form = 0x04
	formData2         form = 0x05
	formData4         form = 0x06
	formData8         form = 0x07
	formString        form = 0x08
	formBlock         form = 0x09
	formBlock1        form = 0x0a
	formData1         form = 0x0b
	formFlag          form = 0x0c
	formSdata         form = 0x0d
	formStrp          form = 0x0e
	formUdata         form = 0x0f
	formRefAddr       form = 0x10
	formRef1          form = 0x11
	formRef2          form = 0x12
	formRef4          form = 0x13
	formRef8          form = 0x14
	formRefUdata      form = 0x15
	formIndirect      form = 0x16
	formSecOffset     form = 0x17
	formExprloc       form = 0x18
	formFlagPresent   form = 0x19
	formStrx          form = 0x1a
	formAddrx         form = 0x1b
	formRefSup4       form = 0x1c
	formStrpSup       form = 0x1d
	formData16        form = 0x1e
	formLineStrp      form = 0x1f
	formRefSig8       form = 0x20
	formImplicitConst form = 0x21
	formLoclistx      form = 0x22
	formRnglistx      form = 0x23
	formRefSup8       form = 0x24
	formStrx1         form = 0x25
	formStrx2         form = 0x26
	formStrx3         form = 0x27
	formStrx4         form = 0x28
	formAddrx1        form = 0x29
	formAddrx2        form = 0x2a
	formAddrx3        form = 0x2b
	formAddrx4        form = 0x2c
	formGNUAddrIndex  form = 0x1f01
	formGNUStrIndex   form = 0x1f02
	formGNURefAlt     form = 0x1f20
	formGNUStrpAlt    form = 0x1f21
)

// An encoding is what the sizes of forms depend on.
type encoding struct {
	version, addressSize, offsetSize uint8
}

// The sizes of forms that have no fixed one.
const (
	sizeLEB     = 0xf0 + iota // a LEB128 number
	sizeLEBData               // a LEB128 length, and then that many bytes
	sizeOther
)

func (e encoding) size(f form) uint8 {
	switch f {
	case formFlagPresent, formImplicitConst:
		return 0
	case formData1, formFlag, formRef1, formStrx1, formAddrx1:
		return 1
	case formData2, formRef2, formStrx2, formAddrx2:
		return 2
	case formStrx3, formAddrx3:
		return 3
	case formData4, formRef4, formRefSup4, formStrx4, formAddrx4:
		return 4
	case formData8, formRef8, formRefSig8, formRefSup8:
		return 8
	case formData16:
		return 16
	case formAddr:
		return e.addressSize
	case formRefAddr:
		if e.version == 2 {
			return e.addressSize
		}
		return e.offsetSize
	case formStrp, formSecOffset, formStrpSup, formLineStrp, formGNURefAlt, formGNUStrpAlt:
		return e.offsetSize
	case formSdata, formUdata, formRefUdata, formStrx, formAddrx, formLoclistx, formRnglistx,
		formGNUAddrIndex, formGNUStrIndex:
		return sizeLEB
	case formBlock, formExprloc:
		return sizeLEBData
	}
	return sizeOther
}

// A value is an attribute before anything it refers to has been read. That of an inline
// string is the string's position. The zero value is an absent attribute.
type value struct {
	form   form
	number uint64
}

func (v value) present() bool { return v.form != 0 }

// read reads one value. Blocks are skipped, since nothing here needs their contents.
func (e encoding) read(c *cursor, f form) value {
	for f == formIndirect {
		f = form(c.uleb())
	}
	v := value{form: f}
	switch size := e.size(f); {
	case size <= 8:
		v.number = c.uint(size)
	case size == sizeLEB:
		v.number = c.uleb()
	case size == sizeLEBData:
		c.take(c.uleb())
	case f == formData16:
		c.take(uint64(size))
	case f == formString:
		v.number = uint64(c.at)
		c.text()
	case f == formBlock1:
		c.take(c.uint(1))
	case f == formBlock2:
		c.take(c.uint(2))
	case f == formBlock4:
		c.take(c.uint(4))
	default:
		c.fail()
	}
	return v
}
