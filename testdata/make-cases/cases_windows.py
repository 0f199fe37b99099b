"""Cases about PE and PDB files."""

from case import Case, case
from cases_elf import build_with_hidden_code_after_an_export
from profiles import WIN32, WIN64


@case
def pe_pdb(c: Case) -> None:
    """x64 PDBs with inline sites. xul.dll comes with its PDB; for mozglue.dll there is only the PDB."""
    xul, glue = (c.build.pe(name).name_from_debug_info() for name in ("xul.dll", "mozglue.dll"))
    for path in (xul.path, xul.pdb, glue.pdb):
        c.ship(path)
    c.sample(xul, glue, platform=WIN64)


@case
def pe_pdb_x86(c: Case) -> None:
    """A 32-bit DLL and PDB with inline sites. The decorations of cdecl and stdcall names must not show."""
    xul = c.build.pe("xul.dll", "i686").name_from_debug_info()
    c.ship(xul.pdb)
    c.ship_and_sample(xul, platform=WIN32)


@case
def pdb_old_fields(c: Case) -> None:
    """A format 3 profile identifies the library by pdbName, pdbSignature and pdbAge. The age is a
    decimal number above 9, while a Breakpad ID ends in hexadecimal."""
    xul = c.build.pe("xul.dll", "i686", age=c.rng.randrange(26, 32)).name_from_debug_info()
    c.ship(xul.pdb)
    c.sample(xul, platform=WIN32, version=3)


@case
def pe_exports_only(c: Case) -> None:
    """An x64 DLL without its PDB. Exports, one of them with a Microsoft C++ name, end where .pdata
    says; other functions get no name."""
    xul = build_with_hidden_code_after_an_export(lambda: c.build.pe("xul.dll").name_from_exports())
    c.ship_and_sample(xul, platform=WIN64)
