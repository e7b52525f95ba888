UNSEEN = []
