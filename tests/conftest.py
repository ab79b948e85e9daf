import os

os.environ["TRIFREE_OFFLINE"] = "1"  # no test may reach for a download that it does not serve
