"""Named arrays in .npz, .npy, .safetensors and .mat files. None is ever unpickled."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trifree
from trifree.tables.columns import find_heading
from trifree.tables.files import reading

from ..building.names import Names, as_names


@dataclass
class Arrays:
    source: str
    keys: list[str]
    read: Callable[[str], NDArray[Any]]
    cell_arrays: Sequence[str] = ()  # MATLAB's square ones

    def find(self, named: str | None, *usual: str) -> str | None:
        """The key that an option names, or else the first of the usual ones that is there."""
        key = find_heading(self.keys, usual if named is None else [named])
        if named is not None and key is None:
            raise self.lacks(repr(named))
        return key

    def lacks(self, what: str, advice: str = "") -> trifree.InputError:
        found = ", ".join(self.keys) or "nothing"
        return trifree.InputError(f"{self.source}: found no array {what} among {found}{advice}")

    def __getitem__(self, key: str) -> NDArray[Any]:
        if key not in self.keys:
            raise self.lacks(key)
        try:
            with reading(self.source, f"an array in {key}"):
                return self.read(key)
        except MemoryError:
            raise trifree.InputError(f"{self.source}: {key} is too large for memory") from None

    def numbers(self, key: str) -> NDArray[Any]:
        array = self[key]
        if array.dtype.kind not in "biuf":
            raise trifree.InputError(f"{self.source}: {key} must hold real numbers")
        return array

    def names(self, key: str, count: int | None = None) -> Names:
        array = self[key]
        if array.dtype == object:  # a MATLAB cell array
            array = np.array([str(as_names(np.ravel(cell))[:1].item()) for cell in array.ravel()])
        if array.size not in array.shape or count not in (None, array.size):
            raise trifree.InputError(
                f"{self.source}: {key} must be a list with one entry for each row, "
                f"but its shape is {array.shape}"
            )
        with reading(self.source, f"text in {key}"):
            names = as_names(array := array.ravel())
        absent = np.isnan(array) if array.dtype.kind == "f" else names == ""
        if absent.any():
            raise trifree.InputError(f"{self.source}, row {np.argmax(absent)}: {key} is empty")
        return names


@contextmanager
def open_npz(path: Path) -> Iterator[Arrays]:
    """The arrays of an .npz file, each read only when asked for."""
    with path.open("rb") as file:
        with reading(path, "an .npz file"):
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)

        def read(key: str) -> NDArray[Any]:
            with _refusing_pickles(path, key):
                return np.asarray(archive[key])

        with archive:
            yield Arrays(str(path), archive.files, read)


@contextmanager
def open_npy(path: Path) -> Iterator[Arrays]:
    """The file's one array, under the file's name."""

    @cache
    def read(key: str) -> NDArray[Any]:
        with path.open("rb") as file, _refusing_pickles(path, "it"):
            return np.lib.format.read_array(file, allow_pickle=False)

    yield Arrays(str(path), [path.stem], read)


@contextmanager
def open_safetensors(path: Path) -> Iterator[Arrays]:
    """The file's tensors. Those in bfloat16, which NumPy lacks, come as float32."""
    import safetensors

    with reading(path, "a safetensors file"):
        file = safetensors.safe_open(path, framework="numpy")

    def read(key: str) -> NDArray[Any]:
        if file.get_slice(key).get_dtype() != "BF16":
            return file.get_tensor(key)
        tensor = dict(safetensors.deserialize(path.read_bytes()))[key]
        upper_halves = np.frombuffer(tensor["data"], "<u2").astype(np.uint32)
        return (upper_halves << 16).view(np.float32).reshape(tensor["shape"])

    with file:
        yield Arrays(str(path), list(file.keys()), read)


@contextmanager
def _refusing_pickles(path: Path, key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if "pickle" not in str(error):
            raise
        raise trifree.InputError(
            f"{path}: {key} holds pickled objects, which are never loaded; "
            "save it with .astype(str) or .astype(float)"
        ) from None


@contextmanager
def open_mat(path: Path) -> Iterator[Arrays]:
    """The variables of a MATLAB file, v7.3 or older."""
    from scipy.io import matlab

    with reading(path, "a MATLAB file"):
        is_hdf5 = matlab.matfile_version(path, appendmat=False)[0] == 2
        if not is_hdf5:
            loaded = matlab.loadmat(path, appendmat=False)
    if not is_hdf5:
        keys = [key for key in loaded if not key.startswith("__")]
        cells = [key for key in keys if _is_square_of_cells(loaded[key])]
        yield Arrays(str(path), keys, lambda key: _dense(loaded[key]), cells)
        return
    try:
        import h5py
    except ImportError:
        raise trifree.InputError(
            f"{path}: a MATLAB v7.3 file needs h5py; install it, or save the file with -v7"
        ) from None

    with reading(path, "a MATLAB file"):
        file = h5py.File(path)
    with file:
        keys = [key for key in file if not key.startswith("#")]
        cells = [key for key in keys if _is_square_of_cells(file[key])]
        yield Arrays(str(path), keys, lambda key: _from_hdf5(file[key]), cells)


def _is_square_of_cells(array: Any) -> bool:
    shape: Any = getattr(array, "shape", ())
    return len(shape) == 2 and shape[0] == shape[1] > 1 and array.dtype == object


def _dense(array: Any) -> NDArray[Any]:
    return array if isinstance(array, np.ndarray) else array.toarray()


def _from_hdf5(dataset: Any) -> NDArray[Any]:
    """MATLAB v7.3 stores the axes in reverse, and a cell array as references."""
    if "MATLAB_sparse" in dataset.attrs:  # a group of compressed columns
        from scipy.sparse import csc_array

        starts = dataset["jc"][()].astype(np.int64)
        values, rows = (np.asarray(dataset.get(name, [])) for name in ("data", "ir"))
        shape = int(dataset.attrs["MATLAB_sparse"]), len(starts) - 1
        matrix = csc_array((values, np.asarray(rows, np.int64), starts), shape)
        matrix.check_format()
        return matrix.toarray()
    if dataset.attrs.get("MATLAB_empty"):
        return np.empty((0, 0))
    array = dataset[()].T
    if dataset.attrs.get("MATLAB_class") == b"char":
        return np.array([row.tobytes().decode("utf-16-le") for row in array])
    if array.dtype == object:
        for at, reference in np.ndenumerate(array):
            array[at] = _from_hdf5(dataset.file[reference])
    return array
