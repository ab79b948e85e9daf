def command() -> None:
    """Compile all Numba kernels now, so that no later command has to."""
    from trifree.cli.compiling import compile_kernels

    compile_kernels()
