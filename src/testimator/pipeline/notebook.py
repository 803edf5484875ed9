"""Execute the walkthrough, so that the same inputs give the same file."""

from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from testimator.errors import InputError


def execute(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    # With no folders to search, the kernel is this very Python and not one that the user installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernel, record_timing=False, coalesce_streams=True)
    try:
        client.execute(cleanup_kc=True)
    except CellExecutionError as error:
        raise InputError(f"{path}: a cell failed with {error.ename}: {error.evalue}") from error
    return nbformat.writes(notebook) + "\n"
