print("running", __name__)
raise LookupError("failed while importing")
